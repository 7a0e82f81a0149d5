from boxwood.cli import main

main()
