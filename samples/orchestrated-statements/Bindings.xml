<?xml version="1.0" encoding="utf-8"?>
<BindingInfo Version="3.5.1.0">
  <ModuleRefCollection>
    <ModuleRef Name="Example.Statements">
      <Services>
        <Service Name="Example.Statements.GatherReadings">
          <Ports>
            <Port Name="ReadingsIn"><ReceivePortRef Name="Readings" /></Port>
            <Port Name="StatementsOut"><SendPortRef Name="Statements" /></Port>
          </Ports>
        </Service>
      </Services>
    </ModuleRef>
  </ModuleRefCollection>
  <SendPortCollection>
    <SendPort Name="Statements" IsStatic="true" IsTwoWay="false">
      <TransmitPipeline Name="Microsoft.BizTalk.DefaultPipelines.XMLTransmit" />
      <PrimaryTransport>
        <Address>C:\Ports\Statements\%SourceFileName%</Address>
        <TransportType Name="FILE" />
      </PrimaryTransport>
    </SendPort>
  </SendPortCollection>
  <ReceivePortCollection>
    <ReceivePort Name="Readings" IsTwoWay="false">
      <ReceiveLocations>
        <ReceiveLocation Name="ReadingsFolder">
          <Address>C:\Ports\Readings\*.csv</Address>
          <ReceiveLocationTransportType Name="FILE" />
          <ReceivePipeline Name="Example.Statements.ReadRows" />
        </ReceiveLocation>
      </ReceiveLocations>
      <Transforms>
        <Transform FullName="Example.Statements.RowToReading" />
      </Transforms>
    </ReceivePort>
  </ReceivePortCollection>
</BindingInfo>
