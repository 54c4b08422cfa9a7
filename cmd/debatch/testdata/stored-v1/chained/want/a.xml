<Box><m kind="a"><n>1</n><n>3</n></m><m kind="a"><n>4</n></m></Box>
