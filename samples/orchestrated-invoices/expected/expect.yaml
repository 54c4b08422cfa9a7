messages: 2
instances:
- {orchestration: Example.Invoicing.InvoiceOrders, state: completed}
snapshots:
- Invoices/invoices-for-orders.txt
