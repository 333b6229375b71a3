"""Four errands with documents, and the files that they start from. Most are beyond a tiny model, so they have no target."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from errands import Errand

# Makes a file with `create_file`, from its name and its content.
Create = Callable[[str, str], None]
CATEGORIES = ["Food", "Rent", "Travel"]
PAGE_BREAK = "\n\n<!-- pagebreak -->\n\n"
# Each is a month, a category and an amount in cents.
PAYMENTS = [(row % 4 + 1, CATEGORIES[row % 3], row * 7_919 % 9_973 + 100) for row in range(20_000)]


def total(month: int, category: str) -> str:
    euros, cents = divmod(sum(amount for *key, amount in PAYMENTS if key == [month, category]), 100)
    return rf"\b{euros}\.{cents:02}".rstrip("0") if cents else rf"\b{euros}\b"


def papers(workspace: Path, create: Create) -> None:
    lease = [
        "# Lease\n\nThis lease is for the flat on the second floor. The rent is 900 euros a month.",
        "## Term\n\nThe lease ends on 31 May 2027. The tenant must give three months' notice in writing.",
        "## Repairs\n\nThe landlord keeps the heating and the roof in order.",
    ]
    create("papers/flat.pdf", PAGE_BREAK.join(lease))
    create("papers/gym.pdf", "# Gym\n\nMembership can be cancelled with four weeks' notice.")
    create("papers/insurance.pdf", "# Contents insurance\n\nThe policy renews on 1 October.")


def bank_export(workspace: Path, create: Create) -> None:
    rows = (f"15.{month:02}.2026;{category};{cents // 100},{cents % 100:02} €\n" for month, category, cents in PAYMENTS)
    (workspace / "bank.csv").write_text("Account;4471\n\nDate;Category;Amount\n" + "".join(rows), encoding="cp1252")


def notes(workspace: Path, create: Create) -> None:
    create("complaint.txt", "to the landlord\nkitchen tap drips since 3 May\nplease repair within 14 days\n")


def receipt(workspace: Path, create: Create) -> None:
    create("receipt.pdf", "# Corner shop\n\nBread 3.20\nCheese 20.60\n\n**Total 23.80**")
    subprocess.run(["pdftoppm", "-jpeg", "-singlefile", "-r", "100", "receipt.pdf", "receipt"], cwd=workspace, check=True)
    (workspace / "receipt.pdf").unlink()


DOCUMENT_ERRANDS = [
    Errand(
        "document-lease",
        "When does my lease end, and what notice must I give? It's in my papers folder",
        [r"31(st)? May|May 31", r"(three|3) months", r"\]\(\S*flat\.pdf#page=2\)"],
        prepare=papers,
    ),
    Errand(
        "document-bank",
        "Total bank.csv by month and category, chart it, and save it as totals.xlsx",
        files={"totals.xlsx": [total(month, category) for month in range(1, 5) for category in CATEGORIES]},
        cards=("chart",),
        prepare=bank_export,
    ),
    Errand(
        "document-letter",
        "Turn the notes in complaint.txt into a letter, as letter.docx and as letter.pdf",
        files={name: ["tap", "14 days|two weeks"] for name in ["letter.docx", "letter.pdf"]},
        prepare=notes,
    ),
    Errand("document-receipt", "What does receipt.jpg say?", [r"\b23\.80?\b"], prepare=receipt),
]
