"""What comes up most, what is rising or falling, what goes with a rating, and how groups differ."""

from boxwood.analysis.findings.findings import TABLES, Findings, Questions, findings

__all__ = ["TABLES", "Findings", "Questions", "findings"]
