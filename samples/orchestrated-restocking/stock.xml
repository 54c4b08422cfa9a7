<s:StockList xmlns:s="urn:example:stock">
  <s:Product>
    <Sku>TR-017</Sku><Name>Hand trowel</Name><Stock>140</Stock>
  </s:Product>
  <s:Product>
    <Sku>WB-090</Sku><Name>Wheelbarrow</Name><Stock>0</Stock>
  </s:Product>
  <s:Product>
    <Sku>CP-550</Sku><Name>Compost 50 l</Name><Stock>62</Stock>
  </s:Product>
  <s:Product>
    <Sku>HS-204</Sku><Name>Garden hose</Name><Stock>7</Stock>
  </s:Product>
</s:StockList>
