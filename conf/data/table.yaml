defaults:
  - /shared/reading@_here_
  - _self_

name: table
_target_: urbanlab.data.table.TableDataModule
path: null  # CSV, Excel or Parquet
target: null  # the column to predict
levels: null  # cut a number into this many levels
binning: quantile  # or width, or log
ordered: null  # true, false, or the classes from lowest to highest; by default numbers are ordered
id: null  # the column that names the places; by default it is looked for; false if each row is its own
time: null  # the column of years
drop: []  # columns that are not indicators
keep: []  # columns that are indicators, though they look like names or like the target
categories: []  # columns of numbers that are codes, not amounts
themes: null  # a YAML file that gives each theme a list of columns
