"""The list of what a query may contain. Whatever is not named here is refused."""

from sqlglot import exp

from strata_resources.errors import StrataError

DIALECT = "duckdb"
MAX_DEPTH = 100

CLAUSES = {
    exp.Select, exp.Union, exp.Subquery, exp.With, exp.CTE, exp.From, exp.Table, exp.TableAlias, exp.Join, exp.Where,
    exp.Group, exp.Having, exp.Qualify, exp.Order, exp.Ordered, exp.Limit, exp.Offset, exp.Distinct, exp.Window,
    exp.WindowSpec, exp.Filter, exp.WithinGroup, exp.IgnoreNulls,
}  # fmt: skip
TERMS = {
    exp.Column, exp.Identifier, exp.Star, exp.Alias, exp.Literal, exp.Null, exp.Boolean, exp.Paren, exp.Tuple,
    exp.Interval, exp.Var, exp.DataType, exp.DataTypeParam,
}  # fmt: skip
OPERATORS = {
    exp.And, exp.Or, exp.Not, exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Is, exp.NullSafeEQ,
    exp.NullSafeNEQ, exp.In, exp.Between, exp.Like, exp.ILike, exp.Escape, exp.Exists, exp.All, exp.Any, exp.Add,
    exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow, exp.Neg, exp.DPipe, exp.Case, exp.If, exp.Cast,
    exp.TryCast,
}  # fmt: skip
AGGREGATES = {
    exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Count, exp.CountIf, exp.Median, exp.Mode, exp.PercentileCont,
    exp.PercentileDisc, exp.Stddev, exp.StddevPop, exp.StddevSamp, exp.Variance, exp.VariancePop, exp.Corr,
    exp.ArgMax, exp.ArgMin, exp.AnyValue, exp.First, exp.Last, exp.LogicalAnd, exp.LogicalOr, exp.GroupConcat,
    exp.ArrayAgg,
}  # fmt: skip
RANKINGS = {exp.RowNumber, exp.Rank, exp.DenseRank, exp.PercentRank, exp.Ntile}
FUNCTIONS = {
    exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue,
    exp.Abs, exp.Ceil, exp.Floor, exp.Round, exp.Sign, exp.Sqrt, exp.Ln, exp.Log, exp.Exp, exp.Coalesce, exp.Nullif,
    exp.Greatest, exp.Least,
    exp.Lower, exp.Upper, exp.Trim, exp.Length, exp.Substring, exp.Left, exp.Right, exp.Concat, exp.ConcatWs,
    exp.Replace, exp.SplitPart, exp.Contains, exp.StartsWith, exp.EndsWith, exp.RegexpLike, exp.RegexpFullMatch,
    exp.Year, exp.Quarter, exp.Month, exp.Week, exp.Day, exp.Extract, exp.DateDiff, exp.DateTrunc, exp.TimestampTrunc,
    exp.DateFromParts, exp.TimeToStr, exp.CurrentDate,
}  # fmt: skip
ALLOWED = CLAUSES | TERMS | OPERATORS | AGGREGATES | RANKINGS | FUNCTIONS
FUNCTIONS_BY_NAME = {"date_part"}  # sqlglot has no class for these
DATA_TYPES = {
    *exp.DataType.NUMERIC_TYPES, *exp.DataType.TEXT_TYPES, *exp.DataType.TEMPORAL_TYPES, exp.DataType.Type.BOOLEAN,
}  # fmt: skip
PARTS: dict[type[exp.Expr], set[str]] = {
    exp.Table: {"this", "db", "catalog", "alias"},
    exp.With: {"expressions"},
    exp.Join: {"this", "on", "using", "side", "kind"},
    exp.In: {"this", "expressions", "query"},
    exp.Star: {"except_"},
    exp.Column: {"this", "table", "db"},
}
"""The only parts that these clauses may have."""


class Refusal(StrataError):
    """Why a query may not run, or was stopped."""


def check_syntax(query: exp.Expr) -> None:
    for node in query.walk():
        if not _is_allowed(node):
            raise Refusal(f"Not allowed in a question's SQL: {node.sql(DIALECT, comments=False)[:80] or node.key}")
        if node.depth > MAX_DEPTH:
            raise Refusal("The query is nested too deeply.")


def _is_allowed(node: exp.Expr) -> bool:
    parts = PARTS.get(type(node))
    if parts is not None and any(value and part not in parts for part, value in node.args.items()):
        return False
    match node:
        case exp.Anonymous():
            return node.name.lower() in FUNCTIONS_BY_NAME
        case exp.Table():  # a plain name, whose columns keep their names
            return isinstance(node.this, exp.Identifier) and not node.alias_column_names
        case exp.DataType():
            return node.this in DATA_TYPES
        case exp.Var():  # written without quotes
            return node.name.isalpha()
        case exp.Subquery() | exp.CTE():
            return isinstance(node.this, exp.Query)
        case exp.Select():
            return bool(node.expressions)
    return type(node) in ALLOWED
