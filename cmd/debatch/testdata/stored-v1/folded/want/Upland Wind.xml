<ns0:Statement xmlns:ns0="urn:example:statement"><Supplier>Upland Wind</Supplier><Entry><Meter>M-48110</Meter><Date>2026-02-02</Date><Usage>4.2</Usage></Entry></ns0:Statement>
