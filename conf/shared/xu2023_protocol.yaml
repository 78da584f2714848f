# @package _global_
data:
  source: xu2023
caveat: This is the published protocol, in which scaling saw the test rows and each row has a mirror twin.
