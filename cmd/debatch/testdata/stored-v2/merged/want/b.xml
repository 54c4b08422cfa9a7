<row kind="b"><v>2</v></row>
