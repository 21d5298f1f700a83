<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rxnlens">
    <comment>rxnlens project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="rxnlens"/>
    <glob pattern="*.rxnlens"/>
  </mime-type>
</mime-info>
