"""What an animation is to be, as frozen data with its validation. Computes no cells."""
