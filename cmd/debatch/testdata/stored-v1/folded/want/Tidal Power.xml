<ns0:Statement xmlns:ns0="urn:example:statement"><Supplier>Tidal Power</Supplier><Entry><Meter>M-31902</Meter><Date>2026-02-01</Date><Usage>7.9</Usage></Entry></ns0:Statement>
