from gdview.cli import main

main()
