"""Where an explorer's controls can go."""

import ipywidgets as widgets


def positions(control):
    """Every value that a user can give the control, in order."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if hasattr(control, "options"):
        options = control.options
        options = list(options.items()) if hasattr(options, "items") else options
        return [option[1] if isinstance(option, tuple) else option for option in options]
    count = round((control.max - control.min) / control.step)
    return [round(control.min + i * control.step, 10) for i in range(count)] + [control.max]


def extremes(explorer):
    """Named settings: the defaults, the presets, each control's ends, and all ends at once."""
    stops = {name: positions(control) for name, control in explorer.controls.items()}
    settings = {"defaults": {}, **explorer.presets}
    for name, control in explorer.controls.items():
        every = isinstance(control, widgets.Dropdown)
        for value in stops[name] if every else (stops[name][0], stops[name][-1]):
            if value != control.value:
                settings[f"{name}={value}"] = {name: value}
    if len(stops) > 1:
        settings["all low"] = {name: values[0] for name, values in stops.items()}
        settings["all high"] = {name: values[-1] for name, values in stops.items()}
    return settings
