<Batch><Row kind="a"><V>1</V></Row><Row kind="b"><V>2</V></Row><Row kind="a"><V>3</V></Row></Batch>
