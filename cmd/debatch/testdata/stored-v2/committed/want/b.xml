<m kind="b"><n>2</n></m>
