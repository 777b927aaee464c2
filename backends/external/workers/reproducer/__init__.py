"""Scripts that show a bug without edgewise."""
