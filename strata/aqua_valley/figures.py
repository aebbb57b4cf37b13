"""What is true in Aqua Valley. Every report that prints a figure takes it from here, so reprints agree."""

import random
from decimal import Decimal

SEED = 1908
SITES = {
    # name: source type, district
    "Northern Reservoir": ("Reservoir", "Highfield"),
    "Eastern Intake": ("River", "Riverside"),
    "Southern Springs": ("Groundwater", "Old Town"),
    "Western Bore": ("Groundwater", "Westmoor"),
}
DISTRICTS = ("Highfield", "Riverside", "Old Town", "Westmoor", "Millbrook")
RANGES = {
    # measure: lowest, highest, decimal places
    "turbidity": (0.15, 4.6, 2),
    "ph": (6.6, 8.4, 1),
    "hardness": (62, 188, 0),
    "conductivity": (210, 740, 0),
    "chlorine_residual": (0.25, 1.45, 2),
    "fluoride": (0.55, 0.95, 2),
    "new_connections": (35, 260, 0),
    "closed_accounts": (10, 120, 0),
}


def sites_in_service(year: int) -> list[str]:
    """Western Bore is closed for relining throughout 2024."""
    return [site for site in SITES if (site, year) != ("Western Bore", 2024)]


def figure(measure: str, member: str, period: str) -> Decimal:
    """Seeded by its own key, so that a figure does not depend on which others were drawn."""
    if measure == "members":
        base = random.Random(f"{SEED}/members/{member}").randrange(2400, 9800)
        years = [str(year) for year in range(2022, int(period) + 1)]
        return Decimal(base) + sum(
            figure("new_connections", member, y) - figure("closed_accounts", member, y) for y in years
        )
    lowest, highest, places = RANGES[measure]
    drawn = random.Random(f"{SEED}/{measure}/{member}/{period}").uniform(lowest, highest)
    return Decimal(f"{drawn:.{places}f}")
