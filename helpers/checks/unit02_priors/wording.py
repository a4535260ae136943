"""Names and messages of mistakes that recur across the sheet."""

SWAPPED = "α and β swapped"
ALPHA_GOES_WITH_THETA = "That is the mirror image. α belongs to θ, and β to 1 − θ."
HEIGHT_FOR_AREA = "density given for a probability"
