<Box><m kind="c"><n>6</n></m></Box>
