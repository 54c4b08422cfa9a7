<row kind="a" n="1"><v>é &amp; 1</v></row>
