<row kind="a"><v>é &amp; 1</v><v>3</v></row>
