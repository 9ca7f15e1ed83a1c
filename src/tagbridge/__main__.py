from tagbridge.cli.main import main

main()
