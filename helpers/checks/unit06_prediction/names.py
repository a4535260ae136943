"""Names of the mistakes that recur across the sheet."""

PLUG_IN = "plug-in given for the predictive"
NO_DOUBT = "predictive variance drops the doubt"
NO_NOISE = "predictive variance drops the noise"
