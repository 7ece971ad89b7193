"""How pictures show the columns and classes of the course's own data, whose keys never change."""

from course_utils.language import later, tr

NAMES = {
    # Cytology.
    later("clump_thickness"),
    later("cell_size_uniformity"),
    later("cell_shape_uniformity"),
    later("marginal_adhesion"),
    later("epithelial_cell_size"),
    later("bare_nuclei"),
    later("bland_chromatin"),
    later("normal_nucleoli"),
    later("mitoses"),
    # Penguins.
    later("species"),
    later("island"),
    later("bill_length_mm"),
    later("bill_depth_mm"),
    later("flipper_length_mm"),
    later("body_mass_g"),
    later("sex"),
    later("year"),
    later("female"),
    later("male"),
    # Glass.
    later("float window"),
    later("non-float window"),
    later("vehicle window"),
    later("container"),
    later("tableware"),
    later("headlamp"),
    # The topics of definitions.
    later("animal"),
    later("artifact"),
    later("body"),
    later("food"),
    later("person"),
    later("plant"),
    # Textures.
    later("brick"),
    later("grass"),
    later("gravel"),
    # Splice junctions.
    later("neither"),
    # The solver's timings.
    later("seconds"),
}


def shown(name: object) -> str:
    """One of `NAMES` in the current language. Any other name is left as it is."""
    return tr(str(name)) if name in NAMES else str(name)
