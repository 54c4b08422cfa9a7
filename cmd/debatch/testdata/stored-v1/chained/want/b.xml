<Box><m kind="b"><n>2</n><n>5</n></m></Box>
