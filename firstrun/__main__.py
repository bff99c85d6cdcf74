from firstrun.cli import main

main()
