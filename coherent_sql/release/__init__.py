"""What goes out: the release and its columns, the ledger of earlier ones, the change script and the certificate."""
