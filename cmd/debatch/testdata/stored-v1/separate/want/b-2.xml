<Row kind="b" n="2">x &amp; y</Row>
