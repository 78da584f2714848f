sheet: null  # a workbook's sheet, by name or by position from 1
header: null  # the row where the column names start; 0 if there are none
encoding: null  # such as gbk
decimal: null  # point or comma
sep: null  # what separates the cells: one character, or tab, comma, semicolon, space or bar
missing: null  # further codes for "no value", such as [-999]; [] takes every number as it stands
keep_rows: false  # keep rows that look like totals, headings, units or footnotes
