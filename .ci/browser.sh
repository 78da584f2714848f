# Source this as root on Debian. With it, the tests of the reports fail where they would skip.

if ! dpkg -s chromium fonts-noto-cjk > /dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-noto-cjk fonts-dejavu-core > /dev/null
fi
export URBANLAB_TEST_BROWSER=1
