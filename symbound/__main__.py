from symbound.cli.app import main

main()
