<?xml version="1.0" encoding="utf-8"?>
<BindingInfo Version="3.5.1.0">
  <ModuleRefCollection>
    <ModuleRef Name="Example.Invoicing">
      <Services>
        <Service Name="Example.Invoicing.InvoiceOrders">
          <Ports>
            <Port Name="OrdersIn"><ReceivePortRef Name="Orders" /></Port>
            <Port Name="InvoicesOut"><SendPortRef Name="Invoices" /></Port>
            <Port Name="RejectsOut"><SendPortRef Name="Rejects" /></Port>
          </Ports>
        </Service>
      </Services>
    </ModuleRef>
  </ModuleRefCollection>
  <SendPortCollection>
    <SendPort Name="Invoices" IsStatic="true" IsTwoWay="false">
      <TransmitPipeline Name="Microsoft.BizTalk.DefaultPipelines.PassThruTransmit" />
      <PrimaryTransport>
        <Address>C:\Ports\Invoices\invoices-for-%SourceFileName%</Address>
        <TransportType Name="FILE" />
      </PrimaryTransport>
    </SendPort>
    <SendPort Name="Rejects" IsStatic="true" IsTwoWay="false">
      <TransmitPipeline Name="Microsoft.BizTalk.DefaultPipelines.PassThruTransmit" />
      <PrimaryTransport>
        <Address>C:\Ports\Rejects\%SourceFileName%</Address>
        <TransportType Name="FILE" />
      </PrimaryTransport>
    </SendPort>
  </SendPortCollection>
  <ReceivePortCollection>
    <ReceivePort Name="Orders" IsTwoWay="false">
      <ReceiveLocations>
        <ReceiveLocation Name="OrdersFolder">
          <Address>C:\Ports\Orders\*.txt</Address>
          <ReceiveLocationTransportType Name="FILE" />
          <ReceivePipeline Name="Microsoft.BizTalk.DefaultPipelines.PassThruReceive" />
        </ReceiveLocation>
      </ReceiveLocations>
    </ReceivePort>
  </ReceivePortCollection>
</BindingInfo>
