"""Sentences that stored configs may replace, and that their scenes no longer have."""

from linreg_viz.config.nodes import Node


def _gone(keys: str) -> dict[str, str | None]:
    return dict.fromkeys(keys.split())


#: By scene: the sentence that took each one's place, or None if nothing says that any more.
RETIRED: dict[str, dict[str, str | None]] = {
    "bias_variance": _gone("bias_and_noise resampling fits error_axis samples"),
    "degree_sweep": _gone("returning seen unseen"),
    "diagnostics": {
        **_gone("and held_out"),
        "found_constant_variance": "fault_uneven_spread",
        "found_heavy_tails": "fault_heavy_tails",
        "found_influence": "fault_influential",
        "found_linearity": "fault_curve",
        "found_normality": "fault_skewed",
    },
    "gradient_descent": _gone("race run_learning run_diverging"),
    "least_squares": {"start": "data"},
    "model_comparison": _gone("higher"),
    "multicollinearity": _gone(
        "vif_note vif_axis correlation_note coefficient_note prediction_note largest_vif"
    ),
    "outliers": _gone("moved mse mae"),
    "polynomial_extremes": _gone("seen unseen"),
    "regularization": _gone("size returning seen unseen"),
}


def migrate_sentences(text: dict[str, Node], scene: str) -> list[str]:
    """Moves each to its successor, and returns a note on those that have none."""
    retired = {key: heir for key, heir in RETIRED.get(scene, {}).items() if key in text}
    for key, heir in retired.items():
        sentence = text.pop(key)
        if heir:
            text.setdefault(heir, sentence)
    unused = [f"text.{key}" for key, heir in retired.items() if not heir]
    return [f"{scene} no longer shows {', '.join(unused)}"] if unused else []
