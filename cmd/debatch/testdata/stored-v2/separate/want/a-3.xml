<row kind="a" n="3"><v>3</v></row>
