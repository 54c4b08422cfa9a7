<Row kind="a"><V>1</V><V>3</V></Row>
