using System;
using System.Collections.Generic;
using System.Linq;
using FMODUnity;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Compares one FMOD event's parameters with the outputs that a world writes.</summary>
    internal sealed class EventCheck
    {
        private readonly List<string> driven = new List<string>(), missing = new List<string>(), problems = new List<string>();

        public EventCheck(EditorEventRef fmodEvent, ParameterMapping[] mappings)
        {
            Path = fmodEvent.Path;
            for (var output = SonoFmodOutput.Occlusion; output <= SonoFmodOutput.ReverbSend; output++)
            {
                ParameterMapping? custom = ParameterMapping.Find(mappings, output);
                SonoFmodMapping mapping = custom?.ToMapping() ?? SonoFmodMapping.For(output);
                if (mapping.Enabled) CheckParameter(fmodEvent, output, custom?.Name ?? Sono.NameOf(output), mapping);
            }
        }

        public string Path { get; }
        public bool NeedsAttention => driven.Count == 0 || problems.Count > 0;

        public string Describe()
        {
            string summary = driven.Count == 0 ? "Not driven: it has no usable Sonotrace parameter." : $"Has {string.Join(", ", driven)}.";
            if (driven.Count > 0 && missing.Count > 0) summary += $" Lacks {string.Join(", ", missing)}.";
            return string.Join(" ", problems.Prepend(summary));
        }

        private void CheckParameter(EditorEventRef fmodEvent, SonoFmodOutput output, string name, in SonoFmodMapping mapping)
        {
            // FMOD's parameter names are case-insensitive.
            EditorParamRef parameter = fmodEvent.Parameters.Find(candidate => string.Equals(candidate.Name, name, StringComparison.OrdinalIgnoreCase));
            if (parameter == null) missing.Add(name);
            else if (parameter.IsGlobal) problems.Add($"{name} is global, and must be local.");
            else
            {
                driven.Add(name);
                float min = Math.Min(mapping.ToMin, mapping.ToMax), max = Math.Max(mapping.ToMin, mapping.ToMax);
                SonoFmodMapping defaults = SonoFmodMapping.For(output);
                // A custom mapping may use only part of the parameter's range.
                bool isDefaultRange = min == defaults.ToMin && max == defaults.ToMax;
                bool hasValidRange = isDefaultRange ? parameter.Min == min && parameter.Max == max : parameter.Min <= min && parameter.Max >= max;
                if (!mapping.FitParameter && !hasValidRange)
                    problems.Add($"{name} has the range {parameter.Min}..{parameter.Max}, expected {min}..{max}.");
            }
        }
    }
}
