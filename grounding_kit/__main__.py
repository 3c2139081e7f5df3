from grounding_kit.cli.app import main

main()
