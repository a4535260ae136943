"""The exercises of sheet 5."""

from helpers.checks import Choice, Option
from helpers.checks.unit05_conjugacy import counts, measurements

not_conjugate = Choice(
    name="not_conjugate",
    title="10. Which pair is not conjugate?",
    right="c",
    wrong={
        "a": Option(
            "judged by the data's name",
            "These are not counts, but what matters is the likelihood as a function of r. "
            "Multiply a few of the densities together, and compare with a Gamma's kernel.",
        ),
        "b": Option(
            "stopping rule thought to matter",
            "Stopping at the third head changes how many orders are possible, which is a factor "
            "with no θ in it. What is left?",
        ),
        "d": Option(
            "equal noise thought necessary",
            "Each measurement still adds a quadratic in μ to the log posterior, whatever its own "
            "precision. What is a sum of quadratics?",
        ),
    },
)

EXERCISES = [
    counts.plan_shares,
    counts.gamma_update,
    measurements.normal_update,
    counts.rate_summary,
    measurements.chance_mean_below,
    counts.coal_rate_interval,
    counts.group_share_interval,
    measurements.update_from_summary,
    measurements.newcomb_margin,
    counts.lifetime_update,
    not_conjugate,
]
