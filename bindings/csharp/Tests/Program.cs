// Runs every public static method of the classes whose names end in Tests.

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Ambit.Tests;

if (args.Length is < 2 or > 3)
{
    Console.Error.WriteLine("usage: Tests NATIVE_BUILD_DIR PACKAGE_DIR [PART_OF_A_NAME]");
    return 2;
}
Native.Build = Path.GetFullPath(args[0]);
Native.Package = Path.GetFullPath(args[1]);

var tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Method: method))
    .Where(test => args.Length < 3 || test.Name.Contains(args[2], StringComparison.Ordinal))
    .OrderBy(test => test.Name, StringComparer.Ordinal)
    .ToList();
int failures = 0;
foreach ((string name, MethodInfo method) in tests)
{
    try
    {
        method.Invoke(null, null);
    }
    catch (TargetInvocationException failure)
    {
        ++failures;
        Console.WriteLine($"FAILED {name}: {failure.InnerException}");
    }
}
Console.WriteLine($"{tests.Count - failures} of {tests.Count} tests pass");
return failures == 0 && tests.Count > 0 ? 0 : 1;
