# Source this as root on Debian. The tests of tables for a paper skip without a TeX and a word processor.
# Word tables are fitted to Times New Roman, whose widths Liberation Serif has.

if ! dpkg -s texlive-latex-recommended libreoffice-writer-nogui fonts-liberation > /dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    texlive-latex-recommended libreoffice-writer-nogui fonts-liberation > /dev/null
fi
