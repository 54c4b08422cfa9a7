<?xml version="1.0" encoding="utf-8"?>
<BindingInfo Version="3.5.1.0">
  <ModuleRefCollection>
    <ModuleRef Name="Example.Restocking">
      <Services>
        <Service Name="Example.Restocking.Restock">
          <Ports>
            <Port Name="ListIn"><ReceivePortRef Name="StockLists" /></Port>
            <Port Name="ShopOut"><SendPortRef Name="Shop" /></Port>
            <Port Name="Supplier"><SendPortRef Name="Supplier" /></Port>
            <Port Name="DueOut"><SendPortRef Name="Deliveries" /></Port>
          </Ports>
        </Service>
      </Services>
    </ModuleRef>
  </ModuleRefCollection>
  <SendPortCollection>
    <SendPort Name="Shop" IsStatic="true" IsTwoWay="false">
      <TransmitPipeline Name="Microsoft.BizTalk.DefaultPipelines.XMLTransmit" />
      <PrimaryTransport>
        <Address>C:\Ports\Shop\%MessageID%.xml</Address>
        <TransportType Name="FILE" />
      </PrimaryTransport>
    </SendPort>
    <SendPort Name="Supplier" IsStatic="true" IsTwoWay="true">
      <TransmitPipeline Name="Microsoft.BizTalk.DefaultPipelines.XMLTransmit" />
      <PrimaryTransport>
        <Address>https://supplier.example/orders</Address>
        <TransportType Name="WCF-BasicHttp" />
      </PrimaryTransport>
      <ReceivePipeline Name="Microsoft.BizTalk.DefaultPipelines.XMLReceive" />
    </SendPort>
    <SendPort Name="Deliveries" IsStatic="true" IsTwoWay="false">
      <TransmitPipeline Name="Microsoft.BizTalk.DefaultPipelines.XMLTransmit" />
      <PrimaryTransport>
        <Address>C:\Ports\Deliveries\%MessageID%.xml</Address>
        <TransportType Name="FILE" />
      </PrimaryTransport>
    </SendPort>
  </SendPortCollection>
  <ReceivePortCollection>
    <ReceivePort Name="StockLists" IsTwoWay="false">
      <ReceiveLocations>
        <ReceiveLocation Name="StockFolder">
          <Address>C:\Ports\Stock\*.xml</Address>
          <ReceiveLocationTransportType Name="FILE" />
          <ReceivePipeline Name="Microsoft.BizTalk.DefaultPipelines.XMLReceive" />
        </ReceiveLocation>
      </ReceiveLocations>
    </ReceivePort>
  </ReceivePortCollection>
</BindingInfo>
