"""What kernel terms mean on a finite distribution."""
