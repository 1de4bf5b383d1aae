from faultbook.cli import main

raise SystemExit(main())
