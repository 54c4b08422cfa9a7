<row kind="b" n="2"><v>2</v></row>
