"""Run the command line from a checkout: python cli.py --help"""

from coherent_sql.cli import main

if __name__ == "__main__":
    main()
