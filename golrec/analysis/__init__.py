"""What a pattern is: kind, period, velocity, extent. Knows no picture."""
