sheet: null  # a workbook's sheet, by name or by position from 1
header: null  # the row where the column names start; 0 if there are none
encoding: null  # such as gbk
decimal: null  # point or comma
keep_rows: false  # keep rows that look like totals, headings, units or footnotes
