<Row kind="b"><V>x &amp; y</V></Row>
