<m kind="a"><n>1</n><n>3</n></m>
