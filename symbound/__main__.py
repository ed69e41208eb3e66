from symbound.cli.start import main

main()
